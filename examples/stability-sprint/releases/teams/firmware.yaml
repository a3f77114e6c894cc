# BMC and GPU firmware.
format: 1
name: firmware

rules:
  gb300-nvl72:
    - stepping_stone: compute.bmc
      from: ["GB3-2501-*"]
      via: ../older.yaml
      because: the lab's oldest BMC cannot verify later packages

platforms:
  gb300-nvl72:
    compute.bmc:
      version: "GB200Nvl-25.08-B"
      image: ../images/nvfw_GB300-P4058_0004_260127.1.0_custom_prod-signed.fwpkg
      sha256: "5412a9ccf9274beb5e6ed1a3a4324d1b7c3463536e4e4f5841fa4a4695853122"
    compute.hmc:
      expect:
        "HGX_FW_BMC_0": "GB200Nvl-25.08-B"
        "HGX_FW_GPU_*": "97.10.4A.00.1F"
        "HGX_FW_CPU_*": "02.05.06_alt"
        "HGX_FW_FPGA_*": "1.60"
        "HGX_FW_ERoT_*": "01.04.0031.0000_n04"
      image: ../images/nvfw_GB300-P4059_0004_260127.1.0_custom_prod-signed.fwpkg
      sha256: "4f91b4f092cc9d12e669ce93cd8eef6207820716c52d8fee6b6a38bd8703e555"
  helios:
    compute.bundle:
      version: "01.26.03.04"
      image: ../images/AMD_MI455X_01.26.03.04.76.pldm
      sha256: "37b1f00cb24aad31ac2c1265aadf6d994e962f7973bde3bde5c08f85d9306d0d"
  mi355x-ubb:
    compute.bundle:
      version: "01.26.00.02"
      image: ../images/AMD_MI350_355H_01.26.00.02.76.pldm
      sha256: "b8d3e4f9b4b30911a2e018e47ce52ae49ad88932962e79d40c5bc33da23ab985"
