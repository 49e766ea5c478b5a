{{- $settings := mergeOverwrite (dict "GREENROOM_PUBLIC_URL" (include "greenroom.publicUrl" .)) .Values.settings }}
{{- range $service, $_ := .Values.services }}
{{- $this := dict "root" $ "service" $service }}
{{- $values := include "greenroom.values" $this | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "greenroom.metadata" $this | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "greenroom.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "greenroom.selector" $this | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set variables whose names can clash with Greenroom's.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $service }}
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, --service, {{ $service }}, --host, 0.0.0.0]
          envFrom:
            - secretRef: { name: {{ $.Values.secretName | quote }} }
          env:
            {{- /* Named one by one too, so that a pod does not start without them. */}}
            {{- range list "GREENROOM_MONGODB_URL" "GREENROOM_NATS_URL" "GREENROOM_ADMIN_KEY" "GREENROOM_MASTER_KEY" }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef: { name: {{ $.Values.secretName | quote }}, key: {{ . }} }
            {{- end }}
            - { name: GREENROOM_PROBE_PORT, value: '7401' }
            {{- range $name, $value := $settings }}
            {{- /* Helm would print a large number as 1e+06. */}}
            - { name: {{ $name }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }} }
            {{- end }}
          ports:
            - { name: probes, containerPort: 7401 }
            {{- if eq $service "gateway" }}
            - { name: http, containerPort: 7400 }
            {{- end }}
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            timeoutSeconds: 5
            failureThreshold: 6
          {{- if eq $service "gateway" }}
          # Requests keep coming for a moment after a pod has left its Service.
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
          {{- end }}
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
{{- end }}
