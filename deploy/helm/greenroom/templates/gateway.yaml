{{- $this := dict "root" . "service" "gateway" -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "greenroom.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "greenroom.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.host is required" .Values.ingress.host | quote }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "greenroom.metadata" $this | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  tls:
    - hosts: [{{ $host }}]
      secretName: {{ required "ingress.tlsSecretName is required" .Values.ingress.tlsSecretName }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "greenroom.name" $this }}
                port: { name: http }
{{- end }}
