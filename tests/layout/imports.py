"""Which source file imports which, and where each type is defined, read from the text of a checkout.

A Rust file imports another if it names an item that the other defines, by any path. Declaring a module or
re-exporting an item is no import. Test code is left out, and method calls are not followed.
"""

import ast
import re
import tomllib
from collections import defaultdict

# Dependencies point down. The crates of one row do not use each other.
LAYERS = [
    "tools/fuzz",
    "player",
    "server console",
    "engine",
    "blender choreography",
    "show",
    "authoring midi net",
    "beats",
    "audio mapping",
    "osc",
    "animation",
    "transport skeleton",
    "sync",
    "motion",
    "profiles",
    "documents",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}

_UNREAD = (
    r"""//.*|/\*[\s\S]*?\*/|[bc]?r(\#*)"[\s\S]*?"\1|[bc]?"(?:\\[\s\S]|[^"\\])*"|b?'(?:\\.[^']*|[^'\\])'"""
)
_TOKEN = re.compile(rf"{_UNREAD}|(\w+|::|\S)")
_TYPES = "struct", "enum", "trait"
_ITEMS = *_TYPES, "type", "fn", "const", "static", "union"


def manifests(root):
    members = tomllib.loads((root / "Cargo.toml").read_text())["workspace"]["members"]
    return {member: tomllib.loads((root / member / "Cargo.toml").read_text()) for member in members}


def upward_dependencies(root):
    crates = manifests(root)
    folders = {manifest["package"]["name"]: folder for folder, manifest in crates.items()}
    found = [f"{folder} has no layer" for folder in crates if folder not in LEVEL]
    for folder, manifest in crates.items():
        for table in manifest, *manifest.get("target", {}).values():
            names = [name for key in table if key.endswith("dependencies") for name in table[key]]
            for used in filter(None, map(folders.get, names)):
                if {folder, used} <= LEVEL.keys() and LEVEL[used] <= LEVEL[folder]:
                    found.append(f"{folder} depends on {used}")
    return found


def _end(tokens, at, stops=";"):
    """The index after the item that starts here: after its first block, or its stop."""
    depth = 0
    for index in range(at, len(tokens)):
        token = tokens[index]
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            return index
        if depth == 0 and token in stops + "}":
            return index + 1
    return len(tokens)


def _use_tree(tokens, prefix=()):
    """Each name that a `use` brings in, with its path. It consumes the tokens."""
    path = list(prefix)
    while tokens and tokens[0] not in (",", "}", ";", "as"):
        token = tokens.pop(0)
        if token == "{":
            while tokens[0] != "}":
                yield from _use_tree(tokens, path)
                if tokens[0] == ",":
                    tokens.pop(0)
            tokens.pop(0)
            return
        if token != "::" and not (token == "self" and path):
            path.append(token)
    name = path[-1]
    if tokens[0] == "as":
        name, tokens[:2] = tokens[1], []
    yield name, path


class Module:
    def __init__(self, file, folder, parent=None, tokens=None):
        self.file, self.parent = file, parent
        self.root = parent.root if parent else self
        self.children, self.defined, self.names, self.globs = {}, set(), {}, []
        # The paths that it imports or writes out, and its types that the whole crate can see.
        self.paths, self.types = [], []
        if tokens is None:
            tokens = [match[2] for match in _TOKEN.finditer(file.read_text()) if match[2]]
        self._read(tokens, folder)

    def _read(self, tokens, folder):
        at = depth = 0
        while at < len(tokens):
            token, following = tokens[at], tokens[at + 1 : at + 3]
            before = "".join(tokens[max(at - 4, 0) : at])
            visibility = re.search(r"pub(\(\w+\))?$", before)
            if re.match(r"#\[cfg\((all\()?test\b", "".join(tokens[at : at + 8])):
                # A field or a variant ends at a comma, and an item does not.
                start = tokens.index("]", at) + 1
                is_item = {*_ITEMS, "impl", "use", "mod", "let", "return"} & {*tokens[start : start + 6]}
                at = _end(tokens, start, ";" if is_item else ";,")
            elif token == "use" and following[0] != "<":
                end = tokens.index(";", at) + 1
                for name, path in _use_tree(tokens[at + 1 : end]):
                    if name == "*":
                        self.globs.append(path[:-1])
                    elif path != [name]:
                        self.names[name] = path
                    if not visibility:
                        self.paths.append(path)
                at = end
            elif token == "mod":
                name, end = following[0], _end(tokens, at)
                if following[1] == "{":
                    self.children[name] = Module(self.file, folder / name, self, tokens[at + 3 : end - 1])
                # A file that is named by `#[path]` is read in the crate that owns it.
                elif "#[path=]" not in "".join(tokens[max(at - 9, 0) : at]):
                    file = folder / f"{name}.rs"
                    self.children[name] = Module(
                        file if file.exists() else folder / name / "mod.rs", folder / name, self
                    )
                at = end
            else:
                depth += (token == "{") - (token == "}")
                if token in _ITEMS and depth == 0:
                    self.defined.add(following[0])
                if (
                    token in _TYPES
                    and visibility
                    and (visibility[1] != "(super)" or self.parent is self.root)
                ):
                    self.types.append(following[0])
                if token.isidentifier() and not before.endswith(("::", ".")) and tokens[at - 1] not in _ITEMS:
                    self._note_path(tokens, at)
                at += 1

    def _note_path(self, tokens, at):
        path = [tokens[at]]
        while tokens[at + 1 : at + 2] == ["::"] and tokens[at + 2].isidentifier():
            at += 2
            path.append(tokens[at])
        # A lone word in lower case is a variable, unless it is called.
        if len(path) > 1 or path[0][0].isupper() or tokens[at + 1 : at + 2] == ["("]:
            self.paths.append(path)

    def all(self):
        yield self
        for child in self.children.values():
            yield from child.all()

    def _look_up(self, name, wants_module, seen):
        """The module of this name and True, or the module that defines this item and False."""
        if (self, name) in seen:
            return None
        seen = seen | {(self, name)}
        if name in ("crate", "self", "super"):
            return {"crate": self.root, "self": self, "super": self.parent}[name], True
        if wants_module and name in self.children:
            return self.children[name], True
        if name in self.defined:
            return self, False
        if name in self.names:
            return self.resolve(self.names[name], seen - {(self, name)} if name in self.children else seen)
        if name in self.children:
            return self.children[name], True
        for glob in self.globs:
            source, is_module = self.resolve([*glob, "self"], seen) or (None, False)
            if is_module and (found := source._look_up(name, wants_module, seen)):
                return found
        return None

    def resolve(self, path, seen=frozenset()):
        """Where a path leads, or None if it leaves the crate."""
        module = self
        for index, name in enumerate(path):
            found = module._look_up(name, index < len(path) - 1, seen)
            if not found:
                # A macro made it, unless it came from another crate.
                is_ours = index and name not in module.names and not module.globs and name != "*"
                return (module, False) if is_ours else None
            module, is_module = found
            if not is_module:
                break
        return found


def rust_modules(root):
    for member in manifests(root):
        for name in "lib.rs", "main.rs":
            if (file := root / member / "src" / name).exists():
                yield from Module(file, file.parent).all()


def rust_imports(root):
    """For each file, the files that it imports, each with one of the names that it takes."""
    imports = defaultdict(dict)
    for module in rust_modules(root):
        for path in module.paths:
            source, is_module = module.resolve(path) or (None, True)
            if not is_module and source.file != module.file:
                here, there = (file.relative_to(root).as_posix() for file in (module.file, source.file))
                imports[here].setdefault(there, "::".join(path))
    return imports


def python_imports(root, package="blender_receiver"):
    """The same for a Python package, whose files import each other by relative names."""
    imports = defaultdict(dict)
    for file in sorted((root / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                for name in (alias.name for alias in node.names):
                    choices = [
                        it for stem in (base / name, base) for it in (f"{stem}.py", stem / "__init__.py")
                    ]
                    source = next(root / it for it in choices if (root / it).exists())
                    imports[file.relative_to(root).as_posix()][source.relative_to(root).as_posix()] = name
    return imports


def cycles(imports):
    """The shortest cycle through each file that is in one."""
    found = set()
    for start in imports:
        routes, seen = [[start]], set()
        for route in routes:
            if start in imports.get(route[-1], ()):
                first = route.index(min(route))
                found.add((*route[first:], *route[:first]))
                break
            new = sorted(imports.get(route[-1], {}).keys() - seen)
            seen.update(new)
            routes += [[*route, file] for file in new]
    return [
        "; ".join(f"{a} takes {imports[a][b]} from {b}" for a, b in zip(it, [*it[1:], it[0]], strict=True))
        for it in sorted(found)
    ]


def doubled_types(root):
    """Each crate may have its own `Error` and `Result`, and each of the binary's commands its own flags."""
    files = defaultdict(set)
    for module in rust_modules(root):
        file = module.file.relative_to(root)
        for name in module.types:
            if name in ("Error", "Result"):
                files[f"{name} of {file.parts[0]}"].add(file.as_posix())
            elif not (name in ("Args", "Command") and file.parts[0] == "player"):
                files[name].add(file.as_posix())
    return [
        f"{name}: {', '.join(sorted(places))}" for name, places in sorted(files.items()) if len(places) > 1
    ]


def lines_of_rust(folder):
    return sum(len(file.read_text().splitlines()) for file in folder.rglob("*.rs"))
