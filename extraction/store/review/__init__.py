"""What reviewers and auditors have done, and what they are shown."""
