# All but the power shelves.
format: 1
name: new
previous: [old.yaml]
platforms:
  hgx-h100:
    compute.motherboard:
      expect:
        "HostBMC_0": "24.09.17"
        "HostBIOS_0": "01.05.03"
      image: images/nvfw_DGX_241004.1.0.fwpkg
      sha256: "dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab"
    compute.hmc:
      expect:
        "HGX_FW_BMC_0": "HGX-22.10-1-rc67"
        "HGX_FW_GPU_SXM_*": "96.00.A5.00.01"
        "HGX_FW_NVSwitch_*": "96.10.57.00.01"
        "HGX_FW_FPGA_0": "2.53"
      image: images/nvfw_HGX_DGXH100_241004.1.0.fwpkg
      sha256: "c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef"
    compute.driver:
      version: "580.126.20"
      packages: ["nvidia-driver-580-open=580.126.20-1ubuntu1", "nvidia-dkms-580-open=580.126.20-1ubuntu1", "libnvidia-nscq=580.126.20-1", "nvidia-fabricmanager=580.126.20-1"]
