groups:
  - name: ergoguard-audit
    rules:
      # For an audit.every of up to two hours. A new Pod reports 0 until its first run has ended.
      - alert: ErgoguardAuditStale
        expr: >-
          time() - max(ergoguard_audit_last_success_timestamp_seconds) > 3 * 3600
          or absent(ergoguard_audit_last_success_timestamp_seconds)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: No audit has ended well for three hours
          description: The PolicyReports and the gauges are out of date. The audit Pod's log says why.
