import tomllib

from support.binary import run


def dance(folder, *arguments, **options):
    return run("dance", *arguments, "--output", folder, "--no-play", **options)


def show_in(folder):
    return tomllib.loads((folder / "show.toml").read_text())


def clips_in(folder, song=0):
    return show_in(folder)["songs"][song]["clips"]


def contents(folder):
    return {str(it.relative_to(folder)): it.read_bytes() for it in folder.rglob("*") if it.is_file()}
