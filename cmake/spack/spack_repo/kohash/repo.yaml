repo:
  namespace: kohash
  api: v2.0
