//! Generated objects, written as people write them in YAML.

const SIMPLESCALE: &str = "autoscale.scale.shikanon.com/v1alpha1";

/// An application and a sidecar.
pub const USUAL_CONTAINERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    SimpleAutoScaler,
    ScaledObject,
    KnativeService,
    Hpa,
    Vpa,
}

impl Family {
    pub const ALL: [Self; 5] = [Self::SimpleAutoScaler, Self::ScaledObject, Self::KnativeService, Self::Hpa, Self::Vpa];

    pub fn label(self) -> &'static str {
        match self {
            Self::SimpleAutoScaler => "SimpleAutoScaler",
            Self::ScaledObject => "ScaledObject",
            Self::KnativeService => "Knative Service",
            Self::Hpa => "HPA",
            Self::Vpa => "VPA",
        }
    }
}

/// One application: the source of a Deployment and of an autoscaler of any family for it.
#[derive(Clone)]
pub struct App {
    pub name: String,
    /// Autoscalers have entries for each container, so this sets the size of every object.
    pub containers: usize,
    /// Whether the autoscaler's minimum is above its maximum.
    pub faulty: bool,
    /// Whether the selector also has labels that every other application carries.
    pub shared_labels: bool,
}

impl App {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), containers: USUAL_CONTAINERS, faulty: false, shared_labels: false }
    }

    pub fn numbered(number: usize) -> Self {
        Self::new(format!("app-{number}"))
    }

    pub fn deployment(&self) -> String {
        let labels = |indent: usize| {
            let shared = ["app.kubernetes.io/component: server", "app.kubernetes.io/instance: shop"];
            let own = format!("app.kubernetes.io/name: {}", self.name);
            let all = shared.into_iter().filter(|_| self.shared_labels).chain([own.as_str()]);
            all.map(|label| format!("\n{:indent$}{label}", "")).collect::<String>()
        };
        let (selector, pod_labels, containers) = (labels(6), labels(8), self.pod_containers());
        let spec = format!(
            "
  selector:
    matchLabels:{selector}
  template:
    metadata:
      labels:{pod_labels}
    spec:
      containers:{containers}"
        );
        self.object("apps/v1", "Deployment", &spec)
    }

    pub fn autoscaler(&self, family: Family) -> String {
        match family {
            Family::SimpleAutoScaler => self.object(SIMPLESCALE, "SimpleAutoScaler", &self.simple_spec()),
            Family::ScaledObject => self.object("keda.sh/v1alpha1", "ScaledObject", &self.keda_spec()),
            Family::KnativeService => self.object("serving.knative.dev/v1", "Service", &self.knative_spec()),
            Family::Hpa => self.object("autoscaling/v2", "HorizontalPodAutoscaler", &self.hpa_spec()),
            Family::Vpa => self.object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", &self.vpa_spec()),
        }
    }

    pub fn with_hpa(&self) -> String {
        self.deployment() + &self.autoscaler(Family::Hpa)
    }

    pub fn disruption_budget(&self) -> String {
        let selector = format!("{{matchLabels: {{app.kubernetes.io/name: {}}}}}", self.name);
        self.object("policy/v1", "PodDisruptionBudget", &format!(" {{maxUnavailable: 1, selector: {selector}}}"))
    }

    /// The factor that every generated SimpleAutoScaler reads.
    pub fn scale_factor() -> String {
        Self::new("load").object(SIMPLESCALE, "RecommendationScaleFactor", " {query: sum(load), desiredValue: '50'}")
    }

    pub fn quota() -> String {
        Self::new("team").object("v1", "ResourceQuota", " {hard: {requests.cpu: '100000', requests.memory: 400Ti}}")
    }

    fn object(&self, api_version: &str, kind: &str, spec: &str) -> String {
        let name = &self.name;
        format!(
            "---
apiVersion: {api_version}
kind: {kind}
metadata:
  name: {name}
  labels:
    app.kubernetes.io/name: {name}
spec:{spec}
"
        )
    }

    fn each_container(&self, entry: impl Fn(usize) -> String) -> String {
        (0..self.containers).map(entry).collect()
    }

    fn target(&self) -> String {
        format!("\n    apiVersion: apps/v1\n    kind: Deployment\n    name: {}", self.name)
    }

    /// The maximum is always 10.
    fn min_replicas(&self) -> u32 {
        if self.faulty { 20 } else { 2 }
    }

    /// The maximum is always 400m. Only the first container is at fault, so a refusal has one cause at any size.
    fn min_cpu(&self, container: usize) -> &'static str {
        if self.faulty && container == 0 { "900m" } else { "50m" }
    }

    fn pod_containers(&self) -> String {
        let name = &self.name;
        let serving = "
        ports:
        - containerPort: 8080
        readinessProbe:
          httpGet:
            path: /ready
            port: 8080";
        self.each_container(|index| {
            let serving = if index == 0 { serving } else { "" };
            format!(
                "
      - name: part-{index}
        image: registry.example.com/shop/{name}-{index}:1.4.2
        env:
        - name: LOG_LEVEL
          value: info
        - name: DATABASE_URL
          valueFrom:
            secretKeyRef:
              name: {name}
              key: database-url
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
          limits:
            memory: 512Mi{serving}"
            )
        })
    }

    fn simple_spec(&self) -> String {
        let policy = |index: usize, resource: &str, min: &str, max: &str| {
            format!(
                "
  - name: {resource}-{index}
    type: {resource}
    field: spec.template.spec.containers.{index}.resources.requests.{resource}
    update:
      minAllowed: {min}
      maxAllowed: {max}
    scaleFactorObject:
      apiVersion: {SIMPLESCALE}
      kind: RecommendationScaleFactor
      name: load
      field: status.scaleFactor"
            )
        };
        let policies = self.each_container(|index| {
            policy(index, "cpu", self.min_cpu(index), "400m") + &policy(index, "memory", "64Mi", "512Mi")
        });
        format!("\n  targetRef:{}\n  policy:{policies}", self.target())
    }

    fn keda_spec(&self) -> String {
        let triggers = self.each_container(|index| {
            format!(
                "
  - type: cpu
    metricType: Utilization
    metadata:
      value: '70'
      containerName: part-{index}
  - type: prometheus
    metadata:
      serverAddress: http://prometheus.monitoring.svc:9090
      query: sum(rate(http_requests_total{{container=\"part-{index}\"}}[2m]))
      threshold: '100'"
            )
        });
        let (target, min) = (self.target(), self.min_replicas());
        format!("\n  scaleTargetRef:{target}\n  minReplicaCount: {min}\n  maxReplicaCount: 10\n  triggers:{triggers}")
    }

    fn knative_spec(&self) -> String {
        let (min, containers) = (self.min_replicas(), self.pod_containers());
        format!(
            "
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
        autoscaling.knative.dev/metric: concurrency
        autoscaling.knative.dev/target: '50'
        autoscaling.knative.dev/min-scale: '{min}'
        autoscaling.knative.dev/max-scale: '10'
    spec:
      containers:{containers}"
        )
    }

    fn hpa_spec(&self) -> String {
        let metrics = self.each_container(|index| {
            format!(
                "
  - type: ContainerResource
    containerResource:
      name: cpu
      container: part-{index}
      target:
        type: Utilization
        averageUtilization: 70"
            )
        });
        let (target, min) = (self.target(), self.min_replicas());
        format!("\n  scaleTargetRef:{target}\n  minReplicas: {min}\n  maxReplicas: 10\n  metrics:{metrics}")
    }

    fn vpa_spec(&self) -> String {
        let policies = self.each_container(|index| {
            format!(
                "
    - containerName: part-{index}
      controlledResources: [cpu, memory]
      minAllowed:
        cpu: {}
        memory: 64Mi
      maxAllowed:
        cpu: 400m
        memory: 512Mi",
                self.min_cpu(index)
            )
        });
        let mode = "updatePolicy:\n    updateMode: Recreate\n    minReplicas: 1";
        format!("\n  targetRef:{}\n  {mode}\n  resourcePolicy:\n    containerPolicies:{policies}", self.target())
    }
}
