"""The words of PetMemory and the rules of its two clocks. No I/O."""
