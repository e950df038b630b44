services:
  app:
    build: .
    restart: unless-stopped
    deploy:
      replicas: ${KNN_LAB_REPLICAS:-2}
    volumes:
      - ${KNN_LAB_DATA:-./data}:/data:ro
  proxy:
    image: nginx:stable-alpine
    restart: unless-stopped
    depends_on:
      app:
        condition: service_healthy
    ports:
      - "8501:8080"
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
