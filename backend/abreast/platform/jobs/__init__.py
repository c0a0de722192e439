"""Work outside a request: durable queues, resumable jobs and periodic tasks."""
