apiVersion: apps/v1
kind: Deployment
metadata:
  name: spellsweep-control
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: spellsweep, app.kubernetes.io/component: control }
  template:
    metadata:
      labels: { app.kubernetes.io/name: spellsweep, app.kubernetes.io/component: control }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      # Longer than --grace, so that the worker can hand back its work.
      terminationGracePeriodSeconds: 30
      containers:
        - name: worker
          image: spellsweep
          args: [worker, --control, --grace=20, '--metrics=0.0.0.0:9464']
          envFrom: [{ configMapRef: { name: spellsweep } }, { secretRef: { name: spellsweep } }]
          ports: [{ name: metrics, containerPort: 9464 }]
          readinessProbe: { tcpSocket: { port: metrics } }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          resources:
            # An analysis holds a task's cells in memory.
            requests: { cpu: '1', memory: 4Gi }
