#!/bin/sh
# Follows common.sh. Gives the scratch root a dpkg database of its own with one kernel, and repositories.
rm -rf /var/lib/dpkg /var/lib/apt /var/cache/apt /etc/apt /etc/dpkg /etc/default/grub /etc/default/grub.d
mkdir -p /var/lib/dpkg/info /var/lib/dpkg/updates /var/lib/apt/lists/partial /var/cache/apt/archives/partial \
  /etc/apt/apt.conf.d /etc/apt/preferences.d /etc/apt/sources.list.d /var/log/apt /boot/grub
touch /var/lib/dpkg/status
echo 'Dpkg::Use-Pty "false"; APT::Sandbox::User "root";' >/etc/apt/apt.conf.d/scratch
echo 'sign_file=/nowhere' >/etc/dkms/framework.conf

# GRUB's own scripts write the menu. Only what looks at disks is replaced.
find /etc/grub.d -type f ! -name 00_header ! -name 10_linux -delete
program /usr/sbin/grub-probe <<'END'
case "$*" in *fs_uuid*) echo 51c0 ;; *=device*) echo /dev/null ;; *=fs | *=fs\ *) echo ext2 ;; esac
END
program /usr/bin/grub-mkrelpath <<'END'
echo "$1"
END
program /usr/sbin/update-grub <<'END'
exec grub-mkconfig -o /boot/grub/grub.cfg
END

# NAME VERSION [FIELD...], with the files that are in ./NAME.
package() {
  name=$1
  version=$2
  shift 2
  mkdir -p "$name/DEBIAN" "${folder:=/repo/main}"
  printf '%s\n' "Package: $name" "Version: $version" 'Architecture: all' 'Maintainer: test' "$@" 'Description: test' \
    >"$name/DEBIAN/control"
  dpkg-deb -Znone --build "$name" "$folder" >/dev/null
  rm -r "$name"
}

# PACKAGE MODULE DKMS_VERSION MODULE_VERSION. Like Ubuntu's, it is built for the kernel that runs.
module_source() {
  mkdir -p "$1/usr/src/$2-$3" "$1/DEBIAN"
  printf '%s\n' "PACKAGE_NAME=$2" "PACKAGE_VERSION=$3" "BUILT_MODULE_NAME[0]=$2" 'DEST_MODULE_LOCATION[0]=/updates' \
    "MAKE[0]='true && make-module $4 $2.ko'" CLEAN=true AUTOINSTALL=yes >"$1/usr/src/$2-$3/dkms.conf"
  touch "$1/usr/src/$2-$3/Makefile"
  echo "dkms install $2/$3" | program "$1/DEBIAN/postinst"
  echo "dkms remove $2/$3 --all || true" | program "$1/DEBIAN/prerm"
}

for kernel in 6.8.0-9 6.8.0-10; do
  mkdir -p "linux-image-$kernel/boot" "linux-image-$kernel/DEBIAN" "linux-image-$kernel/usr/lib/modules/$kernel/kernel" \
    "linux-headers-$kernel/usr/lib/modules/$kernel/build/include"
  touch "linux-image-$kernel/boot/vmlinuz-$kernel" "linux-headers-$kernel/usr/lib/modules/$kernel/build/.config"
  echo 070701 >"linux-image-$kernel/boot/initrd.img-$kernel"
  echo update-grub | program "linux-image-$kernel/DEBIAN/postinst"
  package "linux-image-$kernel" "$kernel.1"
  package "linux-headers-$kernel" "$kernel.1"
done

for driver in 570.1.0 580.1.0 580.2.0; do
  branch=${driver%%.*}
  module_source "nvidia-dkms-$branch-open" nvidia "$driver" "$driver"
  package "nvidia-dkms-$branch-open" "$driver-1" 'Provides: nvidia-dkms-kernel' 'Conflicts: nvidia-dkms-kernel'
  package "libnvidia-compute-$branch" "$driver-1" 'Provides: libnvidia-compute' 'Conflicts: libnvidia-compute'
  package "nvidia-driver-$branch-open" "$driver-1" \
    "Depends: nvidia-dkms-$branch-open (= $driver-1), libnvidia-compute-$branch (= $driver-1)"
  package "nvidia-fabricmanager-$branch" "$driver-1" 'Provides: fabricmanager' 'Conflicts: fabricmanager'
done
package nvidia-container-toolkit 1.17.0-1
package site-monitor 1-1 'Depends: libnvidia-compute-580'

folder=/repo/amdgpu/30.30.1/ubuntu
module_source amdgpu-dkms amdgpu 6.16.13-2303411.24.04 6.16.13
package amdgpu-dkms 1:6.16.13.30300100-2303411.24.04
folder=/repo/amdgpu/31.20/ubuntu
module_source amdgpu-dkms amdgpu 6.19.0-2307534.24.04 6.19.0
package amdgpu-dkms 1:6.19.0.31200000-2307534.24.04

for folder in /repo/main /repo/amdgpu/*/ubuntu; do
  (cd "$folder" && dpkg-scanpackages --multiversion . >Packages 2>/dev/null)
done
echo 'deb [trusted=yes] file:/repo/main ./' >/etc/apt/sources.list
echo 'deb [trusted=yes] file:/repo/amdgpu/30.30.1/ubuntu ./' >/etc/apt/sources.list.d/amdgpu.list
apt-get update
apt-get install -y linux-image-6.8.0-9 linux-headers-6.8.0-9
