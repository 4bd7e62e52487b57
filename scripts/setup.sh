# Sourced by the other scripts, from the top of the checkout. Each function installs one thing if
# it is missing, and says so. All but system packages go into .tools/.

APPIUM_PACKAGES="appium@3.9.0 appium-uiautomator2-driver@8.7.0 appium-xcuitest-driver@12.13.1"
APPIUM_PACKAGES="$APPIUM_PACKAGES axe-core@4.14.1"
PATH="$PATH:$PWD/.tools/uv/bin"

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

# install_system DEBIAN_PACKAGES HOMEBREW_PACKAGE
install_system() {
  if has apt-get; then
    say "Installing $1 with apt-get"
    local sudo=sudo
    [ "$(id -u)" != 0 ] || sudo=
    [ -n "${apt_updated:-}" ] || $sudo apt-get update -qq
    apt_updated=yes
    $sudo env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends $1 >/dev/null
  elif has brew; then
    say "Installing $2 with Homebrew"
    brew install "$2"
  else
    say "Please install $1 with your system's package manager, then run this again."
    exit 1
  fi
}

# need COMMAND DEBIAN_PACKAGES HOMEBREW_PACKAGE
need() { has "$1" || install_system "$2" "$3"; }

need_uv() {
  has uv && return
  need python3 python3 python
  python3 -c 'import ensurepip' 2>/dev/null || install_system python3-venv python
  say "Installing uv into .tools/uv"
  python3 -m venv .tools/uv
  .tools/uv/bin/pip install --quiet --disable-pip-version-check uv
}

need_browser() {
  has google-chrome || [ -d "/Applications/Google Chrome.app" ] && return
  has chromedriver && { has chromium || has chromium-browser; } && return
  install_system "chromium chromium-driver fonts-dejavu-core" google-chrome
}

need_appium() {
  [ "$(cat .tools/appium/installed 2>/dev/null)" = "$APPIUM_PACKAGES" ] && return
  say "Installing $APPIUM_PACKAGES into .tools/appium"
  mkdir -p .tools/appium
  [ -f .tools/appium/package.json ] || echo '{"private": true}' >.tools/appium/package.json
  (cd .tools/appium && npm install --save-exact --ignore-scripts --loglevel=error $APPIUM_PACKAGES)
  echo "$APPIUM_PACKAGES" >.tools/appium/installed
}
