package tools

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"strings"
	"time"
)

// A release is a program as its makers publish it.
type release struct {
	url    string
	sums   string // a bare SHA-256, or lines as sha256sum prints them
	member string // the program's path, if url is a .tar.gz
}

// fetch writes the program to dest, which exists only once it is whole and verified.
func (r release) fetch(dest string) error {
	sums, err := download(r.sums)
	if err != nil {
		return err
	}
	data, err := download(r.url)
	if err != nil {
		return err
	}
	if got, want := fmt.Sprintf("%x", sha256.Sum256(data)), checksum(string(sums), path.Base(r.url)); got != want {
		return fmt.Errorf("%s has SHA-256 %s, but %s gives %q", r.url, got, r.sums, want)
	}
	if r.member != "" {
		if data, err = extract(data, r.member); err != nil {
			return fmt.Errorf("reading %s from %s: %w", r.member, r.url, err)
		}
	}
	if err := os.WriteFile(dest+".part", data, 0o755); err != nil {
		return err
	}
	return os.Rename(dest+".part", dest)
}

func checksum(sums, file string) string {
	for line := range strings.Lines(sums) {
		if fields := strings.Fields(line); len(fields) == 1 || len(fields) == 2 && fields[1] == file {
			return fields[0]
		}
	}
	return ""
}

func download(url string) ([]byte, error) {
	resp, err := (&http.Client{Timeout: 15 * time.Minute}).Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, resp.Status)
	}
	return io.ReadAll(resp.Body)
}

func extract(archive []byte, member string) ([]byte, error) {
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(plain)
	for {
		header, err := files.Next()
		if err != nil {
			return nil, err
		}
		if header.Name == member {
			return io.ReadAll(files)
		}
	}
}
