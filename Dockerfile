FROM node:24-slim AS build
ENV DO_NOT_TRACK=1 SCARF_ANALYTICS=false
WORKDIR /source
COPY . .
RUN npm ci

# The bundle holds every library, so the image needs no node_modules.
FROM node:24-slim
ENV NODE_ENV=production
COPY --from=build /source/package.json /greenroom/
COPY --from=build /source/bin /greenroom/bin
COPY --from=build /source/dist /greenroom/dist
RUN ln -s /greenroom/bin/greenroom.js /usr/local/bin/greenroom && install -d -o node -g node /data
USER 1000:1000
WORKDIR /data
EXPOSE 7400
ENTRYPOINT ["greenroom"]
CMD ["serve", "--host", "0.0.0.0"]
