#!/bin/sh
# Follows common.sh. Makes the scratch root a host of dnf's, with a module stream for each branch of the driver.
rm -rf /etc/debian_version /etc/os-release /etc/yum.repos.d /var/cache/dnf /var/lib/dnf /var/lib/rpm /root/.rpmdb \
  /etc/dnf/modules.d
mkdir -p /etc/yum.repos.d /etc/dnf/vars
printf '%s\n' 'ID="rhel"' 'VERSION_ID="9.6"' 'PLATFORM_ID="platform:el9"' >/etc/os-release
echo 9 >/etc/dnf/vars/releasever
printf '%s\n' '[main]' gpgcheck=0 best=1 clean_requirements_on_remove=1 >/etc/dnf/dnf.conf
printf '%s\n' '[local]' name=local baseurl=file:///repo >/etc/yum.repos.d/local.repo
: >/etc/dnf/plugins/versionlock.list
find /usr/lib/python3/dist-packages/dnf-plugins -name '*.py' ! -name versionlock.py -delete
touch /boot/vmlinuz-6.8.0-9

for driver in 570.1.0 580.1.0 580.2.0; do
  branch=${driver%%.*}
  # Its module comes ready built.
  cat >driver.spec <<END
Name: nvidia-open-$branch
Epoch: 3
Version: $driver
Release: 1.el9
Summary: test
License: none
BuildArch: noarch
AutoReqProv: no
Provides: /bin/sh, driver
Conflicts: driver
Requires: libnvidia-compute-with-a-name-too-long-for-its-column = 3:$driver
%description
%package -n libnvidia-compute-with-a-name-too-long-for-its-column
Summary: test
%description -n libnvidia-compute-with-a-name-too-long-for-its-column
%package -n nvidia-fabric-manager
Summary: test
%description -n nvidia-fabric-manager
%install
mkdir -p %{buildroot}/usr/lib/modules/6.8.0-9/extra
make-module $driver %{buildroot}/usr/lib/modules/6.8.0-9/extra/nvidia.ko
%post
depmod 6.8.0-9
%files
/usr/lib/modules/6.8.0-9/extra/nvidia.ko
%files -n libnvidia-compute-with-a-name-too-long-for-its-column
%files -n nvidia-fabric-manager
END
  rpmbuild --quiet -bb --define '_rpmdir /repo' --define '_topdir /tmp/build' --define '__os_install_post %{nil}' \
    --define '_binaries_in_noarch_packages_terminate_build 0' driver.spec
done

printf '%s\n' 'Name: site-monitor' 'Version: 1' 'Release: 1' 'Summary: test' 'License: none' 'BuildArch: noarch' \
  'Requires: nvidia-open-580' %description %files >monitor.spec
rpmbuild --quiet -bb --define '_rpmdir /repo' --define '_topdir /tmp/build' monitor.spec

for branch in 570 580; do
  printf '%s\n' --- 'document: modulemd' 'version: 2' data: '  name: nvidia-driver' "  stream: $branch-open" \
    '  version: 1' '  context: c0' '  arch: noarch' '  summary: test' '  description: test' \
    '  license: {module: [none]}' '  artifacts:' '    rpms:'
  rpm -qp --qf '    - %{NAME}-3:%{VERSION}-%{RELEASE}.noarch\n' /repo/noarch/*-"$branch".*.rpm
  echo ...
done >/repo/modules.yaml
createrepo_c --quiet /repo
