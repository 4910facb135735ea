package dev.berth.schemas.request;

import java.util.List;

/** Requests in canonical form, which between them use every op and every field. */
public final class RequestExamples {
    private RequestExamples() {}

    public static List<String> all() {
        return """
                "manager":"batch","timeout":"1h30m","dryRun":true,"op":"destroy-model"
                "op":"add-model","provider":"lab","base":"noble","constraints":"mem=1G","maxMachines":0
                "op":"add-machines","machines":[{}]
                "op":"add-machines","machines":[{"count":3,"placement":"lxd:0","base":"ubuntu@22.04","image":"busybox",\
                "constraints":"cores=2","disks":["fast,1G"],"networks":["lan"],"jobs":["host-units"],\
                "labels":{"a":"","b":"é"},"userData":"#!/bin/sh\\n"}],"atomic":true,"ttl":"2h"
                "op":"add-machines","machines":[{"containerType":"kvm","parent":"","series":"jammy","protect":true},\
                {"instanceId":"i-1","nonce":"n","hardware":"mem=8G","addresses":["192.0.2.1"]}]
                "op":"remove-machines","machines":["0/lxd/1"],"force":true,"keepInstance":true
                "op":"remove-machines","labels":{"role":"cache"},"request":"r0"
                "op":"unprotect","machines":["0"],"applications":["web"]
                "op":"renew","request":"r0","ttl":"10m"
                "op":"add-units","application":"web","count":2,"to":["lxd:0"],"base":"noble","constraints":"mem=1G",\
                "networks":["lan"],"image":"nginx","userData":"x","ttl":"1d"
                "op":"remove-units","units":["web/0"]
                "op":"remove-application","application":"web"
                "op":"scale","application":"web","units":0
                "op":"scale","application":"web","delta":-2,"min":0,"max":9,"cooldown":"0s"
                "op":"apply","stack":"shop","bundle":"machines: {}"
                "op":"apply","stack":"shop","bundle":"machines: {}","source":"shop.yaml","overlays":["series: noble"],\
                "overlaySources":["prod.yaml"],"force":true,"allowDestroy":true,"ifRevision":0
                "op":"destroy-stack","stack":"shop","ifRevision":3
                "op":"refresh","stack":"shop"
                "op":"block","level":"remove-object","message":"frozen"
                "op":"unblock","level":"all","message":"thawed"
                "op":"cancel","request":"r0"
                "op":"retry","request":"r0"
                """.lines().map(RequestExamples::with).toList();
    }

    /** A request with an id, a model and these further fields. */
    public static String with(String fields) {
        return "{\"id\":\"r1\",\"model\":\"prod\"," + fields + "}";
    }
}
