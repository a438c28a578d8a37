# shellcheck shell=bash
# Sourced by .ci/run. Each need_* function puts a tool on PATH, installing it
# only if it is missing: from Debian, or at a pinned version into the cache.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cc-canary-dev
golangci_version=2.12.2
axe_version=4.14.1
axe=$cache/axe-$axe_version/node_modules/axe-core/axe.min.js

have() { command -v "$1" >/dev/null; }

# need_debian PROGRAM [PACKAGE]
need_debian() {
	have "$1" && return
	if ! have apt-get; then
		echo ".ci/run: install ${2:-$1}, then run this again." >&2
		return 1
	fi
	local root=()
	((EUID == 0)) || root=(sudo)
	"${root[@]}" apt-get update -qq
	"${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${2:-$1}" >/dev/null
}

need_japanese_font() {
	[[ -n $(fc-list :lang=ja 2>/dev/null) ]] || need_debian "a Japanese font" fonts-noto-cjk
}

need_axe() {
	[[ -f $axe ]] && return
	have npm || need_node
	mkdir -p "$cache/axe-$axe_version"
	npm install --prefix "$cache/axe-$axe_version" --no-audit --no-fund "axe-core@$axe_version"
}

need_golangci_lint() {
	local dir=$cache/golangci-lint-$golangci_version
	PATH=$dir/bin:$PATH
	[[ -x $dir/bin/golangci-lint ]] && return
	# Compiling it takes minutes, so a package comes first.
	have micromamba && micromamba create -qy -p "$dir" -c conda-forge "golangci-lint=$golangci_version" && return
	GOBIN=$dir/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
}

need_node() {
	local dir=$cache/node-22 least=v22.20
	have node && printf '%s\n' "$least" "$(node --version)" | sort -CV && return
	PATH=$dir/bin:$PATH
	[[ -x $dir/bin/node ]] && return
	if ! have micromamba; then
		echo ".ci/run: install Node ${least#v} or later (or micromamba, to have it fetched), then run this again." >&2
		return 1
	fi
	micromamba create -qy -p "$dir" -c conda-forge "nodejs>=${least#v},<23"
}

# need_conda NAME SPEC [FLAG...] installs a package of conda-forge into $cache/NAME.
need_conda() {
	[[ -d $cache/$1/conda-meta ]] && return
	if ! have micromamba; then
		echo ".ci/run: install micromamba, to have $2 fetched, then run this again." >&2
		return 1
	fi
	micromamba create -qy -p "$cache/$1" -c conda-forge "${@:2}"
}

# The hook managers that harvest is tried with.
need_hook_managers() {
	local dir=$cache/hook-managers
	need_node
	if [[ ! -x $dir/node_modules/.bin/lefthook ]]; then
		mkdir -p "$dir"
		# Lefthook's own script would install its hooks into this checkout.
		npm install --prefix "$dir" --no-audit --no-fund --ignore-scripts husky@9.1.7 lefthook@2.3.3 lint-staged@16.4.0
	fi
	PATH=$PATH:$dir/node_modules/.bin
	have pre-commit && return
	need_conda pre-commit "pre-commit>=4,<5"
	PATH=$PATH:$cache/pre-commit/bin
}

need_powershell() {
	have pwsh && return
	need_conda powershell powershell
	PATH=$PATH:$cache/powershell/bin
}
