# From the root of the checkout:
#   docker build -f deploy/Dockerfile --build-arg VERSION=v0.1.0 -t REGISTRY/kubevitals:v0.1.0 .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -tags grpcnotrace -ldflags "-s -w -X main.version=$VERSION" -o /kubevitals ./cmd/kubevitals

FROM scratch
# For API servers whose certificates come from a public authority.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /kubevitals /src/LICENSE /
USER 65532:65532
EXPOSE 7070 7071
ENTRYPOINT ["/kubevitals"]
