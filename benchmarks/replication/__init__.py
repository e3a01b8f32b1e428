"""The paper's experiment on a pretrained baseline, with controls. See docs/replication.md."""
