# Shared by scripts/parse and scripts/test: a virtual environment that matches pyproject.toml.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
    local python
    for python in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "spacy-discourse needs Python 3.11 to 3.13. Install one, or name it in PYTHON." >&2
    return 1
}

# prepare_environment FOLDER PIP_ARGUMENT...
# Writes to standard error only, so that what the parser prints can be piped even the first time.
prepare_environment() {
    local folder=$1 wanted python
    shift
    wanted=$(echo "$@" && cat "$root/pyproject.toml")
    if [ -x "$folder/bin/python" ] && [ "$(cat "$folder/installed" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    echo "Installing spacy-discourse into $folder. This takes a few minutes, once." >&2
    python=$(find_python)
    "$python" -m venv --clear "$folder" >&2
    "$folder/bin/python" -m pip install --quiet "$@" >&2 </dev/null
    echo "$wanted" >"$folder/installed"
}
