{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "ergoguard.metadata" . | nindent 2 }}
    {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "ergoguard.selector" . | nindent 6 }}
  endpoints:
    - {port: health, path: /metrics, interval: {{ $monitoring.serviceMonitor.interval }}}
{{- end }}
{{- if or $monitoring.alerts.webhook $monitoring.alerts.jvm $monitoring.alerts.audit }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "ergoguard.metadata" . | nindent 2 }}
    {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    {{- range $subject, $enabled := $monitoring.alerts }}
    {{- if $enabled }}
    {{- (printf "alerts/%s.yaml" $subject | $.Files.Get | fromYaml).groups | toYaml | nindent 4 }}
    {{- end }}
    {{- end }}
{{- end }}
