# Three nodes with TLS and logins. They need the secret `troupe` and a ZooKeeper: see
# docs/operations.md.
apiVersion: v1
kind: Service
metadata:
  name: troupe
  labels: {app.kubernetes.io/name: troupe}
spec:
  # Clients and nodes reach each node by its own name, and nodes must before they are ready.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: troupe}
  ports:
    - {name: native, port: 7710}
    - {name: peers, port: 7711}
    - {name: hbase, port: 16000}
    - {name: zookeeper, port: 2181}
    - {name: thrift, port: 9090}
    - {name: thrift2, port: 9091}
    - {name: rest, port: 8080}
    - {name: dashboard, port: 16010}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: troupe
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: troupe}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: troupe
spec:
  serviceName: troupe
  replicas: 3
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels: {app.kubernetes.io/name: troupe}
  template:
    metadata:
      labels: {app.kubernetes.io/name: troupe}
    spec:
      # On SIGTERM a node hands its regions and the coordinator's role over, while it serves.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 710
        runAsGroup: 710
        fsGroup: 710
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: troupe}
      containers:
        - name: troupe
          image: troupe
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --config=/etc/troupe/troupe.toml
            - --data=/var/lib/troupe/node
            - --advertise=$(POD).troupe.$(NAMESPACE).svc
            - --memory=6G
            - --loops=2
            - --log-format=json
          env:
            - name: POD
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: dashboard, containerPort: 16010}
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          startupProbe:
            httpGet: {path: /healthz, port: dashboard, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 450
          livenessProbe:
            httpGet: {path: /healthz, port: dashboard, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: dashboard, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
          volumeMounts:
            - {name: data, mountPath: /var/lib/troupe}
            - {name: settings, mountPath: /etc/troupe, readOnly: true}
            - {name: scratch, mountPath: /var/tmp}
      volumes:
        - name: settings
          secret: {secretName: troupe, defaultMode: 288} # 0440
        - name: scratch
          emptyDir: {}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
