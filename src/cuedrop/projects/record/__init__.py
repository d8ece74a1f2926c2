"""What a project adds to a learner's record: settings, people, look-ups and a trial."""
