apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "ergoguard.metadata" . | nindent 2 }}
automountServiceAccountToken: false
{{- if include "ergoguard.readsCluster" . }}
{{- $name := include "ergoguard.name" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "ergoguard.labels" . | nindent 4 }}
rules:
  {{- if .Values.lookups.cluster.enabled }}
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
  - {apiGroups: [""], resources: [limitranges], verbs: [list]}
  {{- end }}
  {{- if .Values.lookups.cluster.rollbacks }}
  - {apiGroups: [apps], resources: [replicasets, controllerrevisions], verbs: [list]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "ergoguard.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
