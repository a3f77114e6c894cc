# Power shelves.
format: 1
name: power

platforms:
  gb300-nvl72:
    power.pmc:
      variants:
        - match: {manufacturer: "Delta", model: "AHE50V660A33KWL"}
          version: "3.2.4"
          image: ../images/AHE50V660A33KWL-pmc-new.tar
          sha256: "57845a2c7d1d128c42018f8e0422395c3b0dc9cf54330186a510229e96b556f8"
    power.psu:
      variants:
        - match: {manufacturer: "Delta", model: "AHE50V660A33KWL"}
          version: "01050105"
          image: ../images/AHE50V660A33KWL-psu-new.tar
          sha256: "b53b0f3acd99ee867f5a341fafb4069bb36c5b02c5abb514d191264dd86f9f0b"
