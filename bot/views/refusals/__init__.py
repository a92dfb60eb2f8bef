"""The wording of every refusal, a module a topic as in `domain.model.refusals`."""
