package config

// Live names the sources that tell of running services.
type Live struct {
	Prometheus   Prometheus `yaml:"prometheus"`
	VictoriaLogs LogServer  `yaml:"victorialogs"`
	Loki         LogServer  `yaml:"loki"`
	// Files gives each service the globs of its local logs.
	Files      map[string][]string `yaml:"files"`
	Kubernetes *Kubernetes         `yaml:"kubernetes"`
	// Topology is a file that says what runs where.
	Topology string `yaml:"topology"`
}

// Prometheus is the source of metrics.
type Prometheus struct {
	Server `yaml:",inline"`
	// Queries replace the built-in query of a metric.
	Queries map[string]string `yaml:"queries"`
}

// A LogServer is a source of logs.
type LogServer struct {
	Server `yaml:",inline"`
	// ServiceField names the field or label that holds the service, if it is no usual one.
	ServiceField string `yaml:"service_field"`
}

// Kubernetes is a cluster. With no field set it is the one that kubectl would use, or else the one that Kerf runs in.
type Kubernetes struct {
	Kubeconfig string `yaml:"kubeconfig"`
	Context    string `yaml:"context"`
	Namespace  string `yaml:"namespace"`
}

// Configured reports whether any source is named.
func (l Live) Configured() bool {
	return l.Prometheus.URL+l.VictoriaLogs.URL+l.Loki.URL+l.Topology != "" || len(l.Files) > 0 || l.Kubernetes != nil
}
