#!/usr/bin/env bash
# Installs the planverdict that belongs to this version of the action, and names it in the output `binary`.
set -euo pipefail

home=$(mktemp -d "$RUNNER_TEMP/planverdict.XXXXXX")
program=planverdict
[ "$RUNNER_OS" != Windows ] || program=planverdict.exe

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac

# Not in the workspace, where the change under review could choose the toolchain.
cd "$home"
if [ -n "$target" ] && [[ ${ACTION_REF:-} =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
  name=planverdict-$ACTION_REF-$target
  for file in "$name.tar.gz" SHA256SUMS; do
    curl --fail --silent --show-error --location --retry 3 --output "$file" \
      "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$file"
  done
  if command -v sha256sum >/dev/null; then verify=(sha256sum); else verify=(shasum -a 256); fi
  grep -F " $name.tar.gz" SHA256SUMS | "${verify[@]}" -c -
  tar -xzf "$name.tar.gz"
  binary=$home/$name/$program
else
  cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$home"
  binary=$home/bin/$program
fi
echo "binary=$binary" >>"$GITHUB_OUTPUT"
