#!/bin/sh
# What stands in for hardware in a scratch root: the running kernel, the boot, and a module with nothing but a version.
set -eu
[ -e /run/scratch-root ]

program() {
  rm -f "$1"
  printf '#!/bin/sh\n%s\n' "$(cat)" >"$1"
  chmod +x "$1"
}

cp /usr/bin/uname /usr/bin/uname.real
program /usr/bin/uname <<'END'
if [ "$*" = -r ]; then cat /run/kernel; else exec uname.real "$@"; fi
END
program /usr/bin/make-module <<'END'
printf '.section .modinfo\n.asciz "version=%s"\n' "$1" | as -o "$2"
END
program /usr/bin/boot-into <<'END'
echo "$1" >/run/kernel
mkdir -p /sys/module/nvidia
modinfo -k "$1" -F version nvidia >/sys/module/nvidia/version
END
echo 6.8.0-9 >/run/kernel
rm -rf /var/lib/dkms/* /usr/lib/modules
mkdir -p /repo /tmp/build
cd /tmp/build
