"""Fine-tunes a pack's encoder on corrections, with nothing but the pack to start from."""
