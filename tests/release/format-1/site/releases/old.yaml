# What the racks run at first.
format: 1
name: old
platforms:
  hgx-h100:
    compute.motherboard:
      expect:
        "HostBMC_0": "23.11.21"
        "HostBIOS_0": "01.01.03"
      image: images/nvfw_DGX_231215.1.0.fwpkg
      sha256: "89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24"
      downgrade: true
    compute.hmc:
      expect:
        "HGX_FW_BMC_0": "HGX-22.10-1-rc57"
        "HGX_FW_GPU_SXM_*": "96.00.89.00.01"
        "HGX_FW_NVSwitch_*": "96.10.4A.00.01"
        "HGX_FW_FPGA_0": "2.37"
      image: images/nvfw_HGX_DGXH100_231215.1.0.fwpkg
      sha256: "f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd"
      downgrade: true
    compute.driver:
      version: "580.105.08"
      packages: ["nvidia-driver-580-open=580.105.08-1ubuntu1", "nvidia-dkms-580-open=580.105.08-1ubuntu1", "libnvidia-nscq=580.105.08-1", "nvidia-fabricmanager=580.105.08-1"]
