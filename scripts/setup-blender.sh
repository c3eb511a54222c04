# Sourced after setup.sh. Installs Blender as a Python module, twice: about 2.5 GB under .tools/.

# Prints the path of a Python of the given version that can make a venv, installing one if need be.
need_python() {
    local version=$1 home=$PWD/.tools/python-$1 candidate
    for candidate in "$home/bin/python" "python$version" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python; do
        "$candidate" -c 'import ensurepip, sys; print(sys.executable)' 2>/dev/null && return
    done
    if command -v micromamba >/dev/null; then
        say "Installing Python $version into $home with micromamba"
        micromamba create --yes --quiet --prefix "$home" --channel conda-forge "python=$version" >&2 || return
        echo "$home/bin/python"
    else
        say "Installing uv into .tools/uv, and with it Python $version into .tools/uv-python"
        python3 -m venv .tools/uv && .tools/uv/bin/pip install --quiet uv >&2 || return
        export UV_PYTHON_INSTALL_DIR=$PWD/.tools/uv-python
        if ! .tools/uv/bin/uv python install --no-bin "$version" >&2; then
            say "Blender's tests need Python $version: put python$version or micromamba on the PATH"
            return 1
        fi
        .tools/uv/bin/uv python find --managed-python "$version"
    fi
}

need_blender_libraries() {
    need_packages python3 python3-venv libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri \
        libgomp1 libopengl0 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxt6 libxxf86vm1
}

# Each bpy wheel needs one version of Python. 5.2.2 made the catalogue, and 4.2 is the oldest supported.
need_blender() {
    need_blender_libraries
    local python
    python=$(need_python 3.13)
    need_venv .tools/blender-5.2 "$python" tests/blender/requirements-5.2.txt
    python=$(need_python 3.11)
    need_venv .tools/blender-4.2 "$python" tests/blender/requirements-4.2.txt
}
