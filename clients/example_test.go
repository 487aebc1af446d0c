package clients_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log"
	"os"

	"github.com/kubevitals/kubevitals/clients"
	kubevitalsv1 "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// From inside a Pod, with the service's CA and the Pod's own token.
func ExampleNew() {
	pem, err := os.ReadFile("/etc/kubevitals/ca.crt")
	if err != nil {
		log.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)

	client, err := clients.New("kubevitals.kubevitals.svc:7070", clients.Options{
		TLS:   &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		Token: clients.TokenFile("/var/run/secrets/kubernetes.io/serviceaccount/token"),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
}

func ExampleClient_List() {
	addr, stop := startExampleService()
	defer stop()
	client, err := clients.New(addr, clients.Options{})
	if err != nil {
		panic(err)
	}
	defer client.Close()

	failed := &kubevitalsv1.Filter{Phases: []kubevitalsv1.Phase{kubevitalsv1.Phase_PHASE_FAILED}}
	for h, err := range client.List(context.Background(), failed) {
		if err != nil {
			panic(err)
		}
		for _, cause := range h.GetCauses() {
			fmt.Printf("%s: %s on %s\n", h.GetRef().GetName(), cause.GetReason(), cause.GetRef().GetName())
		}
	}
	// Output: web: InvalidImageName on web-1
}

func ExampleClient_Watch() {
	addr, stop := startExampleService()
	defer stop()
	client, err := clients.New(addr, clients.Options{})
	if err != nil {
		panic(err)
	}
	defer client.Close()

	for update, err := range client.Watch(context.Background(), &kubevitalsv1.Filter{Namespaces: []string{"shop"}}) {
		if err != nil {
			panic(err) // Trying again would not help.
		}
		if update.Disconnected != nil {
			log.Print("retrying: ", update.Disconnected)
			continue
		}
		for _, h := range update.Changed {
			fmt.Println(h.GetRef().GetName(), h.GetPhase())
		}
		break // A real reader goes on for as long as it likes.
	}
	// Output:
	// api PHASE_RUNNING
	// web PHASE_FAILED
}

func ExampleMirror() {
	addr, stop := startExampleService()
	defer stop()
	client, err := clients.New(addr, clients.Options{})
	if err != nil {
		panic(err)
	}
	defer client.Close()

	mirror := client.Mirror(nil)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	ended := make(chan error, 1)
	go func() { ended <- mirror.Run(ctx) }()

	for {
		changed := mirror.Changed()
		// An error means that the copy is not current, so it proves nothing healthy.
		if all, err := mirror.List(); err == nil {
			fmt.Println(len(all), "owners")
			return
		}
		select {
		case <-changed:
		case err := <-ended:
			panic(err)
		}
	}
	// Output: 2 owners
}
