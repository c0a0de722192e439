"""What everything else stands on: storage, jobs, models, language models, settings and logs."""
