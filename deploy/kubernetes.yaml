# Build the image, push it to your registry, and put its name below.
# Settings come from a ConfigMap and a Secret called bytetell, if they exist.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bytetell
spec:
  selector:
    matchLabels: {app: bytetell}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: bytetell}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Time for the preStop hook, then for the longest request. An idle pod stops at once.
      terminationGracePeriodSeconds: 1250
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: bytetell
          image: registry.example/bytetell:2.0.0
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: BYTETELL_WORKERS, value: "2"}
          envFrom:
            - configMapRef: {name: bytetell, optional: true}
            - secretRef: {name: bytetell, optional: true}
          resources:
            # A core and 512 MiB for each worker; disk for BYTETELL_MAX_SPOOL and the logs.
            requests: {cpu: "1", memory: 256Mi, ephemeral-storage: 5Gi}
            limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 10Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Keeps accepting until the Service has stopped sending.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: spool, mountPath: /var/spool/bytetell}
      volumes:
        - name: spool
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: bytetell
spec:
  selector: {app: bytetell}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: bytetell
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bytetell}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bytetell
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: bytetell}
