# One worker a pod. For a model that spans GPUs, raise nvidia.com/gpu; for another pool, copy this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: spellsweep-gpu-pool
spec:
  replicas: 2
  # An old pod stops before its successor starts, which would otherwise wait for a spare GPU.
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  selector:
    matchLabels: { app.kubernetes.io/name: spellsweep, app.kubernetes.io/component: gpu-pool }
  template:
    metadata:
      labels: { app.kubernetes.io/name: spellsweep, app.kubernetes.io/component: gpu-pool }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      # Longer than --grace, so that the worker can hand back its work.
      terminationGracePeriodSeconds: 30
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      containers:
        - name: worker
          image: spellsweep
          args: [worker, --pool=gpu, --grace=20, '--metrics=0.0.0.0:9464']
          # A pod that can't use its GPU fails, where it would otherwise score on the CPU.
          env: [{ name: SPELLSWEEP_DEVICE, value: cuda }]
          envFrom: [{ configMapRef: { name: spellsweep } }, { secretRef: { name: spellsweep } }]
          ports: [{ name: metrics, containerPort: 9464 }]
          readinessProbe: { tcpSocket: { port: metrics } }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          resources:
            requests: { cpu: '4', memory: 32Gi }
            limits: { nvidia.com/gpu: 1 }
          volumeMounts: [{ name: cache, mountPath: /cache }]
      # Each new pod downloads its models. A shared volume here lets `spellsweep fetch` do that once.
      volumes: [{ name: cache, emptyDir: {} }]
