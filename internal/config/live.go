package config

// Live names the sources that tell of running services.
type Live struct {
	Prometheus   Prometheus  `yaml:"prometheus"`
	VictoriaLogs LogServer   `yaml:"victorialogs"`
	Loki         LogServer   `yaml:"loki"`
	Files        Files       `yaml:"files"`
	Kubernetes   *Kubernetes `yaml:"kubernetes"`
	// Topology is a file that says what runs where.
	Topology string `yaml:"topology"`
}

// Prometheus is the source of metrics.
type Prometheus struct {
	Server `yaml:",inline"`
	// ServiceLabel names the label that holds the service, if it is no usual one.
	ServiceLabel string `yaml:"service_label"`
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
	// off is set by `kubernetes: false`, until the file has been read.
	off bool
}

// Files gives each service the globs of its local logs.
type Files map[string][]string

// UnmarshalYAML takes a URL alone, or the fields.
func (p *Prometheus) UnmarshalYAML(decode func(any) error) error {
	return urlOrFields(decode, &p.URL, p)
}

// UnmarshalYAML takes a URL alone, or the fields.
func (l *LogServer) UnmarshalYAML(decode func(any) error) error {
	return urlOrFields(decode, &l.URL, l)
}

// UnmarshalYAML takes true or false, or the fields.
func (k *Kubernetes) UnmarshalYAML(decode func(any) error) error {
	if on := false; decode(&on) == nil {
		k.off = !on
		return nil
	}
	return decodeFields(decode, k)
}

// globs are one glob, or a list of them.
type globs []string

func (g *globs) UnmarshalYAML(decode func(any) error) error {
	if one := ""; decode(&one) == nil {
		*g = globs{one}
		return nil
	}
	return decode((*[]string)(g))
}

// UnmarshalYAML takes one glob for a service, or a list.
func (f *Files) UnmarshalYAML(decode func(any) error) error {
	var services map[string]globs
	err := decode(&services)
	*f = Files{}
	for service, list := range services {
		(*f)[service] = list
	}
	return err
}

// settle completes what the file said.
func (l *Live) settle(resolve func(path string) string) {
	for _, server := range []*Server{&l.Prometheus.Server, &l.VictoriaLogs.Server, &l.Loki.Server} {
		server.resolvePaths(resolve)
	}
	for _, list := range l.Files {
		for i, glob := range list {
			list[i] = resolve(glob)
		}
	}
	l.Topology = resolve(l.Topology)
	if k := l.Kubernetes; k != nil && k.off {
		l.Kubernetes = nil
	} else if k != nil {
		k.Kubeconfig = resolve(k.Kubeconfig)
	}
}

// Configured reports whether any source is named.
func (l Live) Configured() bool {
	return l.Prometheus.URL+l.VictoriaLogs.URL+l.Loki.URL+l.Topology != "" || len(l.Files) > 0 || l.Kubernetes != nil
}
