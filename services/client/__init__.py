"""A light Python client for the gateway. It imports no model, simulator or Ray."""

from motorium.services.client.client import Client, RemotePolicy, RemoteSession

__all__ = ["Client", "RemotePolicy", "RemoteSession"]
