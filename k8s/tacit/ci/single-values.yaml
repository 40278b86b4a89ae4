# One replica on a volume of its own.
adminToken:
  existingSecret: tacit
