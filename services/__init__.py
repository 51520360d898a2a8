"""What users call: the command line, the gateway, its client and evaluation."""
