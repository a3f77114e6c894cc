#!/bin/sh
# Runs in namespaces of its own. Makes $1/root a copy of this machine whose changes are kept in memory, and stays.
set -eu
mount -t tmpfs scratch "$1"
cd "$1"
mkdir changes work root
mount -t overlay overlay -o "lowerdir=/,upperdir=$1/changes,workdir=$1/work" root
for folder in dev run tmp sys boot; do mount -t tmpfs scratch "root/$folder"; done
mount -t proc proc root/proc
# It stands for another host than the controller's.
cat /proc/sys/kernel/random/uuid >boot_id
mount --bind boot_id root/proc/sys/kernel/random/boot_id
for node in null zero urandom; do
  touch "root/dev/$node"
  mount --bind "/dev/$node" "root/dev/$node"
done
ln -s /proc/self/fd root/dev/fd
ln -s /proc/self/fd/0 root/dev/stdin
touch root/run/scratch-root
echo ready
exec sleep infinity
