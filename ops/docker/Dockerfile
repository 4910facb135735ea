# From the checkout's root:
#   mvn package -DskipTests && docker build -f ops/docker/Dockerfile -t berth:0.1.0 .
# The base needs Java 17 or later, and bash.
ARG BASE=eclipse-temurin:25-jre

FROM $BASE AS unpacked
ADD cli/target/berth-*.tar.gz /unpacked/
# The first run records the class archive that the command starts from.
RUN mkdir -p /opt && mv /unpacked/berth-* /opt/berth && /opt/berth/bin/berth --version

FROM $BASE
COPY --from=unpacked /opt/berth /opt/berth
RUN mkdir -p /var/lib/berth && chown 10001:10001 /var/lib/berth
ENV PATH=/opt/berth/bin:$PATH XDG_STATE_HOME=/var/lib BERTH_JAVA_OPTS=-XX:MaxRAMPercentage=50
USER 10001:10001
VOLUME /var/lib/berth
EXPOSE 8470 8472
ENTRYPOINT ["berth"]
CMD ["standalone", "--host", "0.0.0.0"]
