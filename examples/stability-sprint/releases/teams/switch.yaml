# Switch trays.
format: 1
name: switch

platforms:
  gb300-nvl72:
    switch.bmc:
      version: "88.0002.1336"
      image: ../images/nvfw_GB200-P4978_0004_260127.1.0_custom_prod-signed.fwpkg
      sha256: "3b11c2e7bba9dd8b835c8116cd362277ca21efd0c8e27d32ad4c71a8f4f4f0f4"
    switch.bios:
      version: "0ACTV_00.01.022"
      image: ../images/nvfw_GB200-P4978_0006_260127.1.0_custom_prod-signed.fwpkg
      sha256: "310fd2afc5f321789e2bc11486658c1dba54a9b6b196abdd32f9cd77de4c9cfb"
    switch.cpld:
      expect:
        "CPLD1": "CPLD000370_REV0600"
        "CPLD2": "CPLD000377_REV0800"
        "CPLD3": "CPLD000373_REV0800"
      image: ../images/CPLD000370_REV0600.vme
      sha256: "32614cea382a3bc91132472677ae5471466a2e849fcfa27b366cc5f3a4d8f854"
    switch.os:
      expect:
        "NVOS": "25.02.2553"
        "ASIC": "35.2014.1660"
      image: ../images/nvos-amd64-25.02.2553.bin
      sha256: "d7ae7e72a405d132cc74822aaf7fac27e24c05c40602db66f5512a85cc74cc46"
  helios:
    switch.os:
      version: "202511.1-lab3d4e5f"
      image: ../images/sonic-202511.1-lab3d4e5f.bin
      sha256: "40f25dfaeb73683b47f4ed31c751d47eba47676b69e40c0a1d89dfdbb9e6198e"
