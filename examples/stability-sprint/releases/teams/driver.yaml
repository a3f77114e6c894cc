# GPU drivers.
format: 1
name: driver

# An example: AMD's published table has no row for this driver.
rules:
  mi355x-ubb:
    - when: {compute.driver: 6.19.0}
      needs: {compute.bundle: 01.26.00.02}
      because: the only bundle that the driver team tested it on

platforms:
  gb300-nvl72:
    compute.driver:
      version: "580.126.20"
      packages:
        - "nvidia-driver-580-open=580.126.20-1ubuntu1"
        - "nvidia-dkms-580-open=580.126.20-1ubuntu1"
        - "libnvidia-nscq=580.126.20-1"
        - "nvidia-imex=580.126.20-1"
  helios:
    compute.driver:
      version: "6.19.0"
      packages:
        - "amdgpu-dkms=1:6.19.0.31200000-2307534.24.04"
        - "amdgpu-dkms-firmware=1:6.19.0.31200000-2307534.24.04"
  mi355x-ubb:
    compute.driver:
      version: "6.19.0"
      packages:
        - "amdgpu-dkms=1:6.19.0.31200000-2307534.24.04"
        - "amdgpu-dkms-firmware=1:6.19.0.31200000-2307534.24.04"
