# The MI355X row of the table in AMD's release notes for ROCm 7.2.2. A release takes it with `include`.
# The table has no row for Helios's MI455X, and bundles of different GPUs can share a number, so this is not for Helios.
format: 1
name: amd-rocm-7.2.2

rules:
  mi355x-ubb:
    - when: &rocm {"compute.packages:package/rocm-core": "7.2.2.*"}
      needs:
        # Dell and file names add a fifth field.
        compute.bundle: [01.26.00.02, 01.25.17.07, 01.25.16.03, "01.26.00.02.*", "01.25.17.07.*", "01.25.16.03.*"]
      because: AMD's table for ROCm 7.2.2

    # Each driver as its release and as its package, where 30.30.1 is 30300100. The module's number is left out, as it
    # does not tell releases apart: 6.16.13 is 30.30.1, which the table has, and also 30.30.3, which it has not.
    - when: *rocm
      needs:
        compute.driver:
          [
            30.30.2, 30.30.1, 30.30, 30.20.1, 30.20, 30.10.2, 30.10.1, 30.10,
            "*.30300200-*", "*.30300100-*", "*.30300000-*", "*.30200100-*", "*.30200000-*",
            "*.30100200-*", "*.30100100-*", "*.30100000-*",
          ]
      because: AMD's table for ROCm 7.2.2, which goes by the driver's release or package and not by its module's number
