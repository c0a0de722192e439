"""One module for each way of reaching a language model.

A module has the name that `llm_provider` takes, and `PROVIDER` in it is its class. To add one,
write that module and enter its name in `RemoteProviderName`, in the settings.
"""
