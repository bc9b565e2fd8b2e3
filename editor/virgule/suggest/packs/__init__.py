"""Language packs: their files, and which one serves each paragraph."""
