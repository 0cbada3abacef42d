apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs
authentication:
  anonymous: {enabled: false}
  webhook: {enabled: false}
  x509: {clientCAFile: /etc/client.crt}
authorization: {mode: AlwaysAllow}
resolvConf: ""
# Emulation on a busy host is slow.
runtimeRequestTimeout: 10m
# A collected image could not be pulled again.
imageGCHighThresholdPercent: 100
# Shorter than the defaults, so that tests wait less for Ready and for a changed ConfigMap.
nodeStatusUpdateFrequency: 4s
syncFrequency: 15s
