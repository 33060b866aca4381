"""The PyTorch process behind spellsweep. lib/engine owns it, and docs/architecture.md has the protocol."""
