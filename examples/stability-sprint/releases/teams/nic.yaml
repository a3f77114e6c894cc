# Network cards and their tools.
format: 1
name: nic

platforms:
  gb300-nvl72:
    compute.nic:
      variants:
        - match: {psid: "MT_0000001167"}
          version: "40.47.2526"
          image: ../images/fw-ConnectX-40.47.2526-MT_0000001167.bin
          sha256: "4150e468a0da66b59ff181175e4791a697941eeaae39f0662218b774c27f1ef1"
    compute.dpu:
      variants:
        - match: {psid: "MT_0000000884"}
          version: "32.47.2526"
          image: ../images/fw-BlueField-32.47.2526-MT_0000000884.bin
          sha256: "68b0e877a7f28bb169634ca526508f7486642ac0676f8b6f21b87f891f314d3e"
  helios:
    compute.nic_tools:
      version: "1.117.5-a-56"
      packages: ["nicctl=1.117.5-a-56"]
    compute.nic:
      version: "1.117.5-a-56"
      image: ../images/ainic_fw_helios_1.117.5-a-56.tar
      sha256: "31eb8c2440b0d7345937725d4e5ad20bb9743c6a0cb2ab75b9b4791820e04531"
    compute.dpu:
      version: "1.80.2-a-4"
      image: ../images/dpu_fw_helios_1.80.2-a-4.tar
      sha256: "aa7351b771c126ebfce00c50817aed83af937b61f4ddeaad85d7527b93219fb1"
  mi355x-ubb:
    compute.nic_tools:
      version: "1.117.5-a-56"
      packages: ["nicctl=1.117.5-a-56"]
    compute.nic:
      version: "1.117.5-a-56"
      image: ../images/ainic_fw_mi355x-ubb_1.117.5-a-56.tar
      sha256: "31eb8c2440b0d7345937725d4e5ad20bb9743c6a0cb2ab75b9b4791820e04531"
